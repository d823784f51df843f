"""Running many jobs: in turn, with joblib, or with submitit."""
