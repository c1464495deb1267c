"""A desktop studio in which students watch neural networks learn."""

import time

__version__ = "0.1.0"

# When the process began, on the `perf_counter` clock: until here it has done nothing but compute.
STARTED = time.perf_counter() - time.process_time()
