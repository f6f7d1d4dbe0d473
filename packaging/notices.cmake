# Writes the notices that the third-party code in some products requires, from its own copyright and licence files.
# Usage: cmake -D "PRODUCTS=linux;windows" -D OUTPUT=FILE [-D SOURCES=FOLDER] -P packaging/notices.cmake
# SOURCES holds the sources of Lua and Qhull. It fails if any file is missing.
cmake_minimum_required(VERSION 3.25)

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)
if(NOT SOURCES)
    set(SOURCES ${root}/.cache/wasm-sources)
endif()

# Each part is NAME=FILE, or NAME=PACKAGE for a Debian package's copyright file.
set(engine
    FlatBuffers=libflatbuffers-dev Highway=libhwy-dev Lua=liblua5.4-dev RapidJSON=rapidjson-dev
    tl::expected=libexpected-dev xxHash=libxxhash-dev)
# Boost's licence asks for no notice in machine code.
set(client ${engine} fast_float=libfast-float-dev libsodium=libsodium-dev OpenSSL=libssl-dev)
# Qhull's licence asks for this very file, which Debian's only quotes, and for a word on where its source is.
set(qhull_terms ${SOURCES}/qhull/COPYING.txt)
if(NOT EXISTS ${qhull_terms})
    set(qhull_terms libqhull-dev)
endif()
set(qhull "Qhull, whose source is at http://www.qhull.org=${qhull_terms}")

set(product_linux ${client} oneTBB=libtbb-dev ${qhull})
set(product_windows ${client} ${qhull}
    "MinGW-w64's runtime and winpthreads=mingw-w64-common" "GCC's runtime and libstdc++=gcc-mingw-w64-base")
set(product_wasm ${engine} ${qhull}
    wasi-libc=wasi-libc "LLVM's libc++, libc++abi and compiler-rt=libc++-19-dev-wasm32")
set(product_viewer
    three.js=${root}/node_modules/three/LICENSE "FlatBuffers for JavaScript=${root}/node_modules/flatbuffers/LICENSE"
    Draco=libdraco-dev meshoptimizer=libmeshoptimizer-dev)
set(product_server ${product_linux}
    Draco=libdraco-dev fmt=libfmt-dev meshoptimizer=libmeshoptimizer-dev prometheus-cpp=prometheus-cpp-dev
    spdlog=libspdlog-dev toml++=libtomlplusplus-dev CLI11=libcli11-dev libedit=libedit-dev)

set(parts "")
foreach(product IN LISTS PRODUCTS)
    if(NOT DEFINED product_${product})
        message(FATAL_ERROR "There is no product \"${product}\"")
    endif()
    list(APPEND parts ${product_${product}})
endforeach()
list(REMOVE_DUPLICATES parts)

set(notices "This part of Tumble contains or uses the third-party code below. Pass this file on with it.\n")
string(REPEAT = 100 rule)

function(add_notice title file)
    if(NOT EXISTS "${file}")
        message(FATAL_ERROR "The notice of ${title} is missing: ${file}")
    endif()
    file(READ "${file}" text)
    set(notices "${notices}\n${rule}\n${title}\n${rule}\n\n${text}" PARENT_SCOPE)
endfunction()

foreach(part IN LISTS parts)
    string(REGEX MATCH "^([^=]+)=(.+)$" part "${part}")
    set(file "${CMAKE_MATCH_2}")
    if(NOT IS_ABSOLUTE "${file}")
        set(file /usr/share/doc/${file}/copyright)
    endif()
    add_notice("${CMAKE_MATCH_1}" "${file}")
endforeach()

# Debian's files only refer to the most common licences, which a reader on another system does not have.
string(REGEX MATCHALL "/usr/share/common-licenses/[-A-Za-z0-9.]*[A-Za-z0-9]" referred "${notices}")
list(REMOVE_DUPLICATES referred)
foreach(file IN LISTS referred)
    add_notice("The text of ${file}, to which a notice above refers" ${file})
endforeach()

file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT "@notices@" @ONLY)
