beyond:
  recipe:
    streams:
      fine: { redrawn: true, bin_size: 3, components: 128 }
      coarse: { redrawn: true, bin_size: 8, components: 128 }
      scanned: { redrawn: false, bin_size: 5, components: 64 }
    dimensions: 32
    descriptors: 150000
    iterations: 15
    whitening:
      weights: { fine: 1, coarse: 1, scanned: 0.6 }
      copies: [pen, resolution, size]
      kept_dimensions: 16
      rank: 400
      between_writers: 0.05
      ridge: 0.2
