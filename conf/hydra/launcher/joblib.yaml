_target_: JoblibLauncher
