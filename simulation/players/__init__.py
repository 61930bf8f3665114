"""The ACT-R model of Anderson, Betts, Bothell, Hope and Lebiere, which learns the flight games."""
