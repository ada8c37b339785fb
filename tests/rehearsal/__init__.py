"""The papers' config from start to finish, on a Slurm sandbox and with stand-ins."""
