_target_: SlurmLauncher
