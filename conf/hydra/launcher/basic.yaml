_target_: BasicLauncher
