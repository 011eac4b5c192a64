"""From a grey page to its ink."""
