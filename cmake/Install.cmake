# What `cmake --install` installs. `--component runtime` leaves out all that only compiling against Tumble needs.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(${CMAKE_CURRENT_LIST_DIR}/PublicHeaders.cmake)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Tumble)
set(data_folder ${CMAKE_INSTALL_DATADIR}/tumble)

# Builds all that is installed, and no test.
add_custom_target(tumble_installed)

# An entry header is installed as <tumble/NAME.hpp>, and any other under include/tumble/ by its path in the project. The
# installed copies say so in their includes, so that a game needs only include/ on its include path.
function(tumble_install_header header)
    string(REGEX REPLACE ".*/include/tumble/" "" path ${header})
    set(copy ${PROJECT_BINARY_DIR}/installed_headers/${path})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
    file(READ ${header} text)
    string(REGEX REPLACE "#include \"(protocol|sdk|server)/" "#include \"tumble/\\1/" text "${text}")
    file(CONFIGURE OUTPUT ${copy} CONTENT "@text@" @ONLY)
    cmake_path(GET path PARENT_PATH folder)
    install(FILES ${copy} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tumble/${folder} COMPONENT development)
endfunction()

# tumble_install(COMPONENT INTERNAL...) installs a component, its headers, and the libraries that it is made of. A public
# library is exported as tumble::NAME, and any other as tumble::internal_NAME.
function(tumble_install component)
    if(NOT component IN_LIST components)
        return()
    endif()
    foreach(name IN LISTS component ARGN)
        if(name IN_LIST tumble_libraries)
            set_target_properties(tumble_${name} PROPERTIES EXPORT_NAME ${name})
        else()
            set_target_properties(tumble_${name} PROPERTIES EXPORT_NAME internal_${name})
        endif()
        install(TARGETS tumble_${name} EXPORT tumble-${component}
            ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/tumble COMPONENT development
            LIBRARY COMPONENT runtime NAMELINK_COMPONENT development
            PUBLIC_HEADER COMPONENT development
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
        add_dependencies(tumble_installed tumble_${name})
    endforeach()
    install(EXPORT tumble-${component} NAMESPACE tumble:: DESTINATION ${package_folder} COMPONENT development)

    string(TOUPPER TUMBLE_${component}_HEADERS headers)
    foreach(header IN LISTS ${headers})
        tumble_install_header(${header})
    endforeach()
endfunction()

tumble_install(physics)
tumble_install(client client_core io protocol wire)
tumble_install(capi)
tumble_install(sim control script)
tumble_install(predict predict_core)
tumble_install(server assets net ops replication rules session storage world)

write_basic_package_version_file(TumbleConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/Components.cmake cmake/TumbleConfig.cmake ${PROJECT_BINARY_DIR}/TumbleConfigVersion.cmake
    DESTINATION ${package_folder} COMPONENT development)

if(client IN_LIST components)
    install(DIRECTORY protocol/schema DESTINATION ${data_folder} COMPONENT runtime)
endif()

if(programs IN_LIST components)
    set(program_targets tumble tumble-bots tumble-client)
    add_dependencies(tumble_installed ${program_targets})
    install(TARGETS ${program_targets} COMPONENT runtime)
    install(DIRECTORY server/scenes server/schema DESTINATION ${data_folder} COMPONENT runtime)
    # Not in etc/, where installing again would overwrite a user's changes.
    install(FILES packaging/server.toml DESTINATION ${data_folder} COMPONENT runtime)
    tumble_notices(notices installation server ${TUMBLE_VIEWER_PRODUCTS})
    install(FILES ${notices} DESTINATION ${data_folder} COMPONENT runtime)
    install(FILES packaging/tumble.service DESTINATION lib/systemd/system COMPONENT runtime)
endif()
