# The Debian package: all that is installed, under /usr, and the config in /etc.

install(FILES packaging/server.toml DESTINATION /etc/tumble COMPONENT debian EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
# By component, since `sudo cmake --install` leaves the manifest of the whole to root.
foreach(component IN ITEMS runtime development debian)
    list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} Tumble ${component} /)
endforeach()
set(CPACK_PACKAGE_NAME tumble)
set(CPACK_PACKAGE_CONTACT "The Tumble project")
set(CPACK_PACKAGE_DESCRIPTION
"Tumble steps rigid-body worlds at a fixed rate, takes commands over UDP, TCP
and WebSocket, and sends clients snapshots and collision events.

This package has the server, a console client, load-testing bots, and the C++
and C libraries. Only linking the C++ ones needs the recommended packages.")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(recommended
    ca-certificates pkg-config libdraco-dev libexpected-dev libhwy-dev liblua5.4-dev libmeshoptimizer-dev libqhull-dev
    libsodium-dev libspdlog-dev libssl-dev libtbb-dev libtomlplusplus-dev libxxhash-dev prometheus-cpp-dev)
list(JOIN recommended ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/packaging/debian/*)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
