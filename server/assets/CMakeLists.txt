set(scene_sources
    asset_files.cpp
    gallery.cpp
    mesh_file.cpp
    obj_file.cpp
    polygon.cpp
    scene_file.cpp
    scene_folder.cpp
    scene_inputs.cpp
    script_file.cpp)
set(gltf_sources
    gltf/accessor.cpp
    gltf/affine.cpp
    gltf/container.cpp
    gltf/file.cpp
    gltf/geometry.cpp
    gltf/item.cpp
    gltf/meshopt.cpp
    gltf/meshopt_v1.cpp
    gltf/node_tree.cpp
    gltf/triangles.cpp
    gltf/uri.cpp
    gltf_file.cpp)
set(level_sources
    gltf/body_check.cpp
    gltf/body_parts.cpp
    gltf/extras.cpp
    gltf/implicit_shapes.cpp
    gltf/level_plan.cpp
    gltf/loose_json.cpp
    gltf/names.cpp
    gltf/notes.cpp
    gltf/physics_extensions.cpp
    gltf/primitives.cpp
    gltf/shape_maker.cpp
    level.cpp)
tumble_library(assets ${scene_sources} ${gltf_sources} ${level_sources} gltf/draco.cpp gltf/hull.cpp)
target_link_libraries(tumble_assets
    PUBLIC tumble::io tumble::sim
    PRIVATE meshoptimizer::meshoptimizer PkgConfig::tumble_draco PkgConfig::tumble_qhull PkgConfig::tumble_sodium)

# Draco's and Qhull's headers define macros with common names, so the two files that use them are in no unity group.
set_target_properties(tumble_assets PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(group IN ITEMS scene gltf level)
    set_source_files_properties(${${group}_sources} PROPERTIES UNITY_GROUP ${group})
endforeach()

# The gallery's files become string literals in a source file of their own, so that the server needs no file.
set(scenes ${PROJECT_SOURCE_DIR}/server/scenes)
file(GLOB_RECURSE gallery RELATIVE ${scenes} CONFIGURE_DEPENDS
    ${scenes}/*.glb ${scenes}/*.json ${scenes}/*.lua ${scenes}/*.png)
list(FILTER gallery EXCLUDE REGEX "^(levels|tests)/|(^|/)[.]")
list(TRANSFORM gallery PREPEND ${scenes}/ OUTPUT_VARIABLE gallery_paths)
set(gallery_source ${CMAKE_CURRENT_BINARY_DIR}/gallery_files.cpp)
add_custom_command(OUTPUT ${gallery_source}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${scenes} "-DFILES=${gallery}" -DOUTPUT=${gallery_source}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_gallery.cmake
    DEPENDS embed_gallery.cmake ${gallery_paths}
    COMMENT "Embedding the gallery"
    VERBATIM)
target_sources(tumble_assets PRIVATE ${gallery_source})
