# Third-party code for platforms that Debian has no packages for: WebAssembly, and a TUMBLE_BUNDLED build.

set(TUMBLE_WASM_SOURCES ${PROJECT_SOURCE_DIR}/.cache/wasm-sources CACHE PATH
    "The sources of Lua 5.4 and Qhull, in the folders lua and qhull")

set(tumble_engine_headers flatbuffers/flatbuffers.h hwy/highway.h rapidjson/reader.h tl/expected.hpp xxhash.h)

# Links header-only libraries into a folder of their own, which keeps the host's C library out of reach.
function(tumble_link_headers folder)
    file(MAKE_DIRECTORY ${folder})
    foreach(header IN LISTS ARGN)
        string(REGEX REPLACE "/.*" "" entry ${header})
        find_path(TUMBLE_INCLUDE_${entry} ${header} PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
        mark_as_advanced(TUMBLE_INCLUDE_${entry})
        file(CREATE_LINK ${TUMBLE_INCLUDE_${entry}}/${entry} ${folder}/${entry} SYMBOLIC)
    endforeach()
endfunction()

# Lua as Debian builds it for the server, without the libraries that the sandbox never opens.
function(tumble_lua_sources result)
    file(GLOB sources ${TUMBLE_WASM_SOURCES}/lua/src/l*.c)
    list(FILTER sources EXCLUDE REGEX "/(lcorolib|ldblib|linit|liolib|loadlib|loslib|lua|luac)\\.c$")
    set(${result} ${sources} PARENT_SCOPE)
endfunction()
