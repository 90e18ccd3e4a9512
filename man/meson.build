install_man('scenedbg.1')
