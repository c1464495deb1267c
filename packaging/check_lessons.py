"""Stop the build at a mistake in a lesson, and say where it is."""

import sys

from nnstudio.errors import InputError
from nnstudio.files.lessons.mistakes import located
from nnstudio.files.lessons.reading import read_lesson, shipped
from nnstudio.files.lessons.starting import start_of

try:
    for path in shipped():
        for index, step in enumerate(read_lesson(path).steps):
            with located(path, index):
                start_of(step)
except InputError as error:
    sys.exit(str(error))
