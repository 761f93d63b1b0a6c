"""Which rows train and which test, and all that is learned inside a training fold."""
