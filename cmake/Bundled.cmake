# With TUMBLE_BUNDLED, the client's dependencies are linked into it, and none need be packaged for the target. Lua, Qhull
# and libsodium are compiled from their sources, the header-only libraries are the build machine's, and OpenSSL is a
# static library under CMAKE_PREFIX_PATH. The targets have the names that Components.cmake would give them.

set(TUMBLE_SODIUM_SOURCE ${PROJECT_SOURCE_DIR}/.cache/windows-sources/libsodium CACHE PATH "The source of libsodium")

enable_language(C)
foreach(folder IN ITEMS ${TUMBLE_WASM_SOURCES}/lua ${TUMBLE_WASM_SOURCES}/qhull ${TUMBLE_SODIUM_SOURCE})
    if(NOT EXISTS ${folder}/src)
        message(FATAL_ERROR "TUMBLE_BUNDLED needs that library's source in ${folder}. `./dev windows` unpacks it.")
    endif()
endforeach()

set(headers ${PROJECT_BINARY_DIR}/generated/bundled)
tumble_link_headers(${headers} boost/asio.hpp fast_float/fast_float.h ${tumble_engine_headers})

function(tumble_header_library name)
    add_library(${name} INTERFACE IMPORTED GLOBAL)
    target_include_directories(${name} INTERFACE ${headers})
    target_compile_definitions(${name} INTERFACE ${ARGN})
endfunction()

tumble_header_library(Boost::headers BOOST_SYSTEM_USE_UTF8)
tumble_header_library(FastFloat::fast_float)
tumble_header_library(flatbuffers::flatbuffers)
tumble_header_library(tl::expected)
tumble_header_library(PkgConfig::tumble_rapidjson)
tumble_header_library(PkgConfig::tumble_xxhash XXH_INLINE_ALL)
# One SIMD target, of four lanes. MinGW's g++ cannot align the stack for wider vectors (GCC bug 54412).
tumble_header_library(hwy::hwy HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(hwy::hwy INTERFACE -msse4.2)
endif()

function(tumble_source_library name folder)
    add_library(tumble_${name} STATIC ${ARGN})
    add_library(PkgConfig::tumble_${name} ALIAS tumble_${name})
    target_include_directories(tumble_${name} SYSTEM PUBLIC ${folder})
    target_compile_options(tumble_${name} PRIVATE -w ${tumble_exact_math})
    set_target_properties(tumble_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()

tumble_lua_sources(sources)
tumble_source_library(lua ${TUMBLE_WASM_SOURCES}/lua/src ${sources})
set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
set_target_properties(tumble_lua PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(tumble_lua PRIVATE LUA_COMPAT_5_3 LUA_CORE LUA_LIB)
target_compile_options(tumble_lua PRIVATE -include lua.hpp)
# Debian's luaconf.h includes this file, which only says where modules are installed.
file(COPY ${PROJECT_SOURCE_DIR}/sdk/wasm/include/lua5.4-deb-multiarch.h DESTINATION ${headers})
target_include_directories(tumble_lua SYSTEM PUBLIC ${headers})

file(GLOB sources ${TUMBLE_WASM_SOURCES}/qhull/src/libqhull_r/*_r.c)
list(FILTER sources EXCLUDE REGEX "rbox[a-z]*_r\\.c$")
tumble_source_library(qhull ${TUMBLE_WASM_SOURCES}/qhull/src ${sources})

# With none of configure's findings, libsodium uses its portable code.
set(sodium ${TUMBLE_SODIUM_SOURCE}/src/libsodium)
file(GLOB_RECURSE sources ${sodium}/*.c)
tumble_source_library(sodium ${sodium}/include ${sources})
file(COPY ${TUMBLE_SODIUM_SOURCE}/builds/msvc/version.h DESTINATION ${headers}/sodium)
target_include_directories(tumble_sodium SYSTEM PUBLIC ${headers} ${sodium}/include/sodium PRIVATE ${headers}/sodium)
target_compile_definitions(tumble_sodium PUBLIC SODIUM_STATIC PRIVATE CONFIGURED=1 $<$<BOOL:${UNIX}>:HAVE_PTHREAD>)
target_compile_options(tumble_sodium PRIVATE -fno-strict-aliasing -fno-strict-overflow)

find_package(Threads REQUIRED)
set(OPENSSL_USE_STATIC_LIBS ON)
find_package(OpenSSL REQUIRED)
find_program(TUMBLE_FLATC flatc REQUIRED)
