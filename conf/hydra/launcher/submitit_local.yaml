_target_: LocalLauncher
