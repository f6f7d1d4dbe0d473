# The client library, with prediction, behind a C interface: libtumble and tumble.h.
add_library(tumble_capi SHARED
    bodies.cpp
    boundary.cpp
    connection.cpp
    notices.cpp
    requests.cpp
    world.cpp)
add_library(tumble::capi ALIAS tumble_capi)
tumble_compile_options(tumble_capi)
target_compile_definitions(tumble_capi PRIVATE TUMBLE_VERSION="${PROJECT_VERSION}")
target_include_directories(tumble_capi PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(tumble_capi PRIVATE tumble::predict)
if(WIN32)
    # tumble.dll and tumble.lib, whatever the compiler. TUMBLE_API marks what is exported.
    set_target_properties(tumble_capi PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
elseif(APPLE)
    target_link_options(tumble_capi PRIVATE LINKER:-exported_symbol,_tumble_*)
else()
    target_link_options(tumble_capi PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
        LINKER:--no-undefined-version LINKER:--as-needed)
endif()
set_target_properties(tumble_capi PROPERTIES
    OUTPUT_NAME tumble
    VERSION 1.1
    SOVERSION 1
    DEFINE_SYMBOL TUMBLE_EXPORTS
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
    PUBLIC_HEADER ${CMAKE_CURRENT_SOURCE_DIR}/include/tumble.h
    UNITY_BUILD ON)
