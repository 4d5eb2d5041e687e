"""The same run on many nodes, through Slurm."""
