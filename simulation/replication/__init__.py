"""The experiments of Anderson, Betts, Bothell, Hope and Lebiere, run on our model."""
