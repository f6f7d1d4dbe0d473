# Declares tumble_viewer, which compiles the TypeScript client and then bundles the browser viewer into
# TUMBLE_VIEWER_FILES for the server to include. Nothing is downloaded here: ./dev installs the npm packages.

option(TUMBLE_VIEWER "Build the browser viewer into the server" ON)
if(NOT TUMBLE_VIEWER)
    return()
endif()

find_program(TUMBLE_NPM npm)
file(GLOB npm_packages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/node_modules/.package-lock.json)
if(NOT TUMBLE_NPM OR NOT npm_packages)
    set(level STATUS)
    if(PROJECT_IS_TOP_LEVEL)
        set(level WARNING)
    endif()
    message(${level} "Tumble's server will have no viewer, since npm or the viewer's packages are missing. Run `npm ci` "
                     "in ${PROJECT_SOURCE_DIR}, or configure with -D TUMBLE_VIEWER=OFF to do without it.")
    return()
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

set(TUMBLE_VIEWER_FILES ${PROJECT_BINARY_DIR}/generated/viewer_files.inc)
add_custom_command(
    OUTPUT ${TUMBLE_VIEWER_FILES}
    COMMAND ${CMAKE_COMMAND} -E env FLATC=${TUMBLE_FLATC} ${TUMBLE_NPM} run --silent --workspace tumble-client build
    COMMAND ${TUMBLE_NPM} run --silent --workspace tumble-viewer embed -- ${TUMBLE_VIEWER_FILES}
    DEPENDS ${viewer_inputs} ${viewer_schemas}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMENT "Compiling the TypeScript client and bundling the viewer"
    VERBATIM)
add_custom_target(tumble_viewer DEPENDS ${TUMBLE_VIEWER_FILES})
