"""Example data and icons, installed as the package `nnstudio_resources`."""
