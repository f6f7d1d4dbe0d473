tumble_library(assets
    gallery.cpp
    gltf_file.cpp
    mesh_file.cpp
    obj_file.cpp
    polygon.cpp
    scene_file.cpp)
target_link_libraries(tumble_assets PUBLIC tumble::io tumble::sim PRIVATE PkgConfig::tumble_gltf)

# The gallery's scenes and scripts become string literals, so that the server needs no file.
set(scenes ${PROJECT_SOURCE_DIR}/server/scenes)
file(GLOB scene_files CONFIGURE_DEPENDS ${scenes}/*.json ${scenes}/*.lua)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scene_files})
set(gallery "")
foreach(file IN LISTS scene_files)
    cmake_path(GET file FILENAME name)
    file(READ ${file} text)
    string(APPEND gallery "GalleryFile{\"${name}\", R\"file(${text})file\"},\n")
endforeach()
file(CONFIGURE OUTPUT gallery.inc CONTENT "@gallery@" @ONLY)
target_include_directories(tumble_assets PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
