# The Lua sandbox. It knows no world, simulation or rules.
tumble_library(script
    arrays.cpp
    json.cpp
    key_indexes.cpp
    keys.cpp
    library.cpp
    modules.cpp
    pattern.cpp
    plain_data.cpp
    restoring.cpp
    sandbox.cpp
    saving.cpp
    traceback.cpp)
target_link_libraries(tumble_script PUBLIC tumble::protocol PRIVATE PkgConfig::tumble_lua)
if(WIN32)
    target_compile_options(tumble_script PRIVATE -include ${PROJECT_SOURCE_DIR}/sdk/windows/memmem.h)
endif()

# tumble_embed_lua(TARGET FILE) lets the target include FILE.inc, which holds that Lua source as a string literal.
function(tumble_embed_lua target file)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    file(CONFIGURE OUTPUT ${file}.inc CONTENT "R\"lua(@text@)lua\"" @ONLY)
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

tumble_embed_lua(tumble_script geometry.lua)
tumble_embed_lua(tumble_script library.lua)
