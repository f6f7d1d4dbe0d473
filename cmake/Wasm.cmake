# Finds the WebAssembly toolchain, and sets TUMBLE_WASM_MODULE to the file that sdk/wasm will build, if it can be built.
# A CMake build has one compiler for each language, so these objects are made by custom commands. Nothing is downloaded
# here: ./dev installs the toolchain and unpacks the sources.

option(TUMBLE_WASM "Build the WebAssembly module with which the TypeScript client and the viewer predict" ON)
if(NOT TUMBLE_WASM)
    return()
endif()

set(lacking "")
find_program(TUMBLE_WASM_CLANG clang++-19)
find_program(TUMBLE_WASM_LINKER wasm-ld-19)
find_program(TUMBLE_WASM_OPTIMISER wasm-opt)
if(NOT TUMBLE_WASM_CLANG OR NOT TUMBLE_WASM_LINKER OR NOT TUMBLE_WASM_OPTIMISER)
    list(APPEND lacking "binaryen, clang-19 and lld-19")
else()
    execute_process(COMMAND ${TUMBLE_WASM_CLANG} --target=wasm32-wasi -x c++ -fno-exceptions -include version
                            -mexec-model=reactor /dev/null -o ${PROJECT_BINARY_DIR}/CMakeFiles/empty.wasm
        RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
    if(failed)
        list(APPEND lacking "wasi-libc, libc++-19-dev-wasm32, libc++abi-19-dev-wasm32 and libclang-rt-19-dev-wasm32")
    endif()
endif()
file(GLOB library_sources CONFIGURE_DEPENDS ${TUMBLE_WASM_SOURCES}/*/src/lua.h ${TUMBLE_WASM_SOURCES}/*/src/libqhull_r)
if(NOT library_sources MATCHES "/lua/src/lua.h.*/qhull/src/libqhull_r")
    list(APPEND lacking "the sources of Lua and Qhull in ${TUMBLE_WASM_SOURCES}")
endif()
if(lacking)
    list(JOIN lacking "; " lacking)
    message(${optional_part_level} "Tumble's viewer and TypeScript client will not predict, since their WebAssembly "
        "module needs: ${lacking}. Run `./dev setup` in ${PROJECT_SOURCE_DIR}, or configure with -D TUMBLE_WASM=OFF to "
        "do without it.")
    return()
endif()

set(TUMBLE_WASM_MODULE ${PROJECT_BINARY_DIR}/sdk/wasm/predict.wasm)

set(wasm_headers ${PROJECT_BINARY_DIR}/generated/wasm)
tumble_link_headers(${wasm_headers} ${tumble_engine_headers})

# Lists a native library's sources: all EXCEPT some, or ONLY some, named without folder or extension.
function(tumble_sources_of target result)
    cmake_parse_arguments(arg "" "" "EXCEPT;ONLY" ${ARGN})
    get_target_property(folder ${target} SOURCE_DIR)
    get_target_property(sources ${target} SOURCES)
    set(chosen "")
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM name)
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
        if(NOT name IN_LIST arg_EXCEPT AND (NOT arg_ONLY OR name IN_LIST arg_ONLY))
            list(APPEND chosen ${source})
        endif()
    endforeach()
    set(${result} ${chosen} PARENT_SCOPE)
endfunction()

# Compiles SOURCES as one unit into NAME.o.
function(tumble_wasm_object name)
    cmake_parse_arguments(arg "" "LANGUAGE" "SOURCES;OPTIONS;INCLUDES" ${ARGN})
    set(text "")
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source)
        string(APPEND text "#include \"${source}\"\n")
    endforeach()
    file(CONFIGURE OUTPUT ${name}.unity CONTENT "@text@" @ONLY)

    set(language -x c++ -std=c++20 -fno-rtti)
    if(arg_LANGUAGE)
        set(language -x ${arg_LANGUAGE})
    endif()
    # With relative paths, ccache serves every build folder from one compilation.
    set(includes -I${PROJECT_SOURCE_DIR} -isystem${PROJECT_SOURCE_DIR}/sdk/wasm/include
        -isystem${TUMBLE_WASM_SOURCES}/lua/src -isystem${TUMBLE_WASM_SOURCES}/qhull/src)
    foreach(folder IN LISTS arg_INCLUDES wasm_headers ITEMS ${PROJECT_BINARY_DIR}/generated)
        cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
        list(APPEND includes -isystem${folder})
    endforeach()
    add_custom_command(
        OUTPUT ${name}.o
        COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${TUMBLE_WASM_CLANG} --target=wasm32-wasi ${language} ${includes}
            -flto -msimd128 -mbulk-memory -mnontrapping-fptoint -ffp-contract=off -fno-math-errno -DNDEBUG
            -DXXH_INLINE_ALL -DFLATBUFFERS_LOCALE_INDEPENDENT=0 -Wno-deprecated-declarations
            -Werror=shift-count-overflow -Werror=constant-conversion ${arg_OPTIONS}
            -MD -MF ${name}.d -c ${name}.unity -o ${name}.o
        DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/${name}.unity tumble_schemas
        DEPFILE ${name}.d
        COMMENT "Compiling ${name} to WebAssembly"
        VERBATIM)
endfunction()

# Declares a target that links the engine's objects and the named ones into a module that imports nothing.
function(tumble_wasm_module target file)
    get_target_property(engine tumble_wasm_engine WASM_OBJECTS)
    list(TRANSFORM ARGN APPEND .o OUTPUT_VARIABLE objects)
    set(features bulk-memory exception-handling multivalue mutable-globals nontrapping-float-to-int reference-types
        sign-ext simd)
    list(TRANSFORM features PREPEND --enable-)
    # The stack lies lowest, so that an overflow traps and overwrites nothing. wasm-opt saves a further 6% of the size.
    # Large functions are not inlined: renumbering their locals makes code that gzip packs worse.
    add_custom_command(
        OUTPUT ${file}
        COMMAND ${TUMBLE_WASM_CLANG} --target=wasm32-wasi -mexec-model=reactor -fno-exceptions ${engine} ${objects}
            -Wl,-mllvm,-wasm-enable-eh,-mllvm,-exception-model=wasm,--wrap=qh_new_qhull
            -Wl,--lto-O1,-mllvm,-vectorize-slp=false,-mllvm,-pragma-unroll-threshold=0
            -Wl,--strip-all,--stack-first,-z,stack-size=1048576 -o ${file}.linked
        COMMAND ${TUMBLE_WASM_OPTIMISER} ${features} -Oz --low-memory-unused --zero-filled-memory
            --one-caller-inline-max-function-size=40 ${file}.linked -o ${file}
        DEPENDS ${engine} ${objects}
        COMMENT "Linking the WebAssembly module of ${target}"
        VERBATIM)
    add_custom_target(${target} DEPENDS ${file})
    add_dependencies(${target} tumble_wasm_engine)
endfunction()
