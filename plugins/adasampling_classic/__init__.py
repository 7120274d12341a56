"""The classifiers of R's AdaSampling 1.3, computing what R computes, quirks included."""
