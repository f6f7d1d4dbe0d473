tumble_test(assets
    SOURCES gallery_test.cpp mesh_file_test.cpp scene_size_test.cpp scene_test.cpp text_file_test.cpp
    LIBRARIES test_process tumble::assets)
target_compile_definitions(assets_tests PRIVATE SCENE_FOLDER="${PROJECT_SOURCE_DIR}/server/scenes")
