tumble_test(assets
    SOURCES gallery_test.cpp mesh_file_test.cpp scene_size_test.cpp scene_test.cpp text_file_test.cpp
    LIBRARIES test_process tumble::assets)
target_compile_definitions(assets_tests PRIVATE SCENE_FOLDER="${PROJECT_SOURCE_DIR}/server/scenes")

tumble_test(level
    SOURCES gltf_compression_test.cpp gltf_geometry_test.cpp level_extras_test.cpp level_files_test.cpp
        level_physics_test.cpp level_test.cpp
    LIBRARIES test_process tumble::assets meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json
        PkgConfig::tumble_draco)
