"""Problems and pictures that the labs of several chapters share."""
