"""Find what a meeting decided, with the words that were spoken as evidence."""

import pkgutil

__version__ = "1.0.0"

# From a checkout's root this folder shadows the installed package, which holds the mapped subpackages.
__path__ = pkgutil.extend_path(__path__, __name__)
