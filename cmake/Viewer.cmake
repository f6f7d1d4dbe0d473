# Declares tumble_viewer, which bundles the browser viewer into TUMBLE_VIEWER_FILES for the server to include.
# Nothing is downloaded here: ./dev installs the npm packages.

option(TUMBLE_VIEWER "Build the browser viewer into the server" ON)
if(NOT TUMBLE_VIEWER)
    return()
endif()

set(TUMBLE_WEB ${PROJECT_SOURCE_DIR}/client-sample/web)
find_program(TUMBLE_NPM npm)
file(GLOB web_packages CONFIGURE_DEPENDS ${TUMBLE_WEB}/node_modules/.package-lock.json)
if(NOT TUMBLE_NPM OR NOT web_packages)
    set(level STATUS)
    if(PROJECT_IS_TOP_LEVEL)
        set(level WARNING)
    endif()
    message(${level} "Tumble's server will have no viewer, since npm or the viewer's packages are missing. Run `npm ci` "
                     "in ${TUMBLE_WEB}, or configure with -D TUMBLE_VIEWER=OFF to do without it.")
    return()
endif()

file(GLOB_RECURSE TUMBLE_WEB_SOURCES CONFIGURE_DEPENDS
    ${TUMBLE_WEB}/src/* ${TUMBLE_WEB}/tools/* ${TUMBLE_WEB}/viewer/* ${PROJECT_SOURCE_DIR}/protocol/schema/*.fbs)
set(TUMBLE_VIEWER_FILES ${PROJECT_BINARY_DIR}/generated/viewer_files.inc)
add_custom_command(
    OUTPUT ${TUMBLE_VIEWER_FILES}
    COMMAND ${CMAKE_COMMAND} -E env FLATC=${TUMBLE_FLATC} ${TUMBLE_NPM} run --silent embed -- ${TUMBLE_VIEWER_FILES}
    DEPENDS ${TUMBLE_WEB_SOURCES} ${TUMBLE_WEB}/package.json ${web_packages}
    WORKING_DIRECTORY ${TUMBLE_WEB}
    COMMENT "Bundling the viewer"
    VERBATIM)
add_custom_target(tumble_viewer DEPENDS ${TUMBLE_VIEWER_FILES})
