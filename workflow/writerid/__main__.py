import sys

from writerid.cli import main

sys.exit(main())
