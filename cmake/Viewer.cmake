# Declares tumble_viewer, which compiles the TypeScript client and then bundles the browser viewer into
# TUMBLE_VIEWER_FILES for the server to include. Nothing is downloaded here: ./dev installs the npm packages.

option(TUMBLE_VIEWER "Build the browser viewer into the server" ON)
if(NOT TUMBLE_VIEWER)
    return()
endif()

set(optional_part_level STATUS)
if(PROJECT_IS_TOP_LEVEL)
    set(optional_part_level WARNING)
endif()

find_program(TUMBLE_NPM npm)
file(GLOB npm_packages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/node_modules/.package-lock.json)
if(NOT TUMBLE_NPM OR NOT npm_packages)
    message(${optional_part_level} "Tumble's server will have no viewer, since npm or the viewer's packages are "
        "missing. Run `npm ci` in ${PROJECT_SOURCE_DIR}, or configure with -D TUMBLE_VIEWER=OFF to do without it.")
    return()
endif()

if(predict IN_LIST components)
    include(${CMAKE_CURRENT_LIST_DIR}/Wasm.cmake)
endif()
if(TUMBLE_WASM_MODULE)
    add_subdirectory(sdk/wasm)
endif()

set(TUMBLE_TYPESCRIPT_DIR ${PROJECT_SOURCE_DIR}/sdk/typescript)
set(TUMBLE_VIEWER_DIR ${PROJECT_SOURCE_DIR}/client-sample/viewer)
set(viewer_inputs ${npm_packages} ${PROJECT_SOURCE_DIR}/tsconfig.base.json)
foreach(package IN ITEMS ${TUMBLE_TYPESCRIPT_DIR} ${TUMBLE_VIEWER_DIR})
    file(GLOB_RECURSE package_sources CONFIGURE_DEPENDS ${package}/src/* ${package}/tools/*)
    file(GLOB package_settings CONFIGURE_DEPENDS ${package}/*.json)
    list(APPEND viewer_inputs ${package_sources} ${package_settings})
endforeach()
file(GLOB viewer_schemas CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/protocol/schema/*.fbs)

# The module goes into the npm package, and from there into the viewer.
set(copy_module "")
set(TUMBLE_VIEWER_PRODUCTS viewer)
if(TARGET tumble_wasm)
    set(packaged_module ${TUMBLE_TYPESCRIPT_DIR}/dist/src/predict/predict.wasm)
    set(copy COMMAND ${CMAKE_COMMAND} -E copy_if_different)
    set(copy_module ${copy} ${TUMBLE_WASM_MODULE} ${packaged_module})
    tumble_notices(module_notices npm-package wasm)
    if(module_notices)
        list(APPEND copy_module ${copy} ${module_notices} ${TUMBLE_TYPESCRIPT_DIR}/dist)
    endif()
    list(APPEND viewer_inputs tumble_wasm ${TUMBLE_WASM_MODULE} ${module_notices})
    list(APPEND TUMBLE_VIEWER_PRODUCTS wasm)
endif()
tumble_notices(viewer_notices viewer ${TUMBLE_VIEWER_PRODUCTS})

set(TUMBLE_VIEWER_FILES ${PROJECT_BINARY_DIR}/generated/viewer_files.inc)
add_custom_command(
    OUTPUT ${TUMBLE_VIEWER_FILES}
    COMMAND ${CMAKE_COMMAND} -E env FLATC=${TUMBLE_FLATC} ${TUMBLE_NPM} run --silent --workspace tumble-client build
    ${copy_module}
    COMMAND ${TUMBLE_NPM} run --silent --workspace tumble-viewer embed -- ${TUMBLE_VIEWER_FILES} ${packaged_module}
        ${viewer_notices}
    DEPENDS ${viewer_inputs} ${viewer_notices} ${viewer_schemas}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMENT "Compiling the TypeScript client and bundling the viewer"
    VERBATIM)
add_custom_target(tumble_viewer DEPENDS ${TUMBLE_VIEWER_FILES})
