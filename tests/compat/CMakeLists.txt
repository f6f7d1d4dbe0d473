# What each release promised, in a folder named after it. See docs/compatibility.md.
enable_language(C)

file(GLOB releases RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS [0-9]*)
add_custom_target(compat_samples)

function(compat_sample release name source)
    set(target compat_${release}_${name})
    add_executable(${target} ${release}/samples/${source})
    target_link_libraries(${target} PRIVATE ${ARGN})
    target_compile_features(${target} PRIVATE c_std_99 cxx_std_20)
    target_compile_options(${target} PRIVATE -O0)
    # Linked as C++, since a sanitizer build of libtumble needs that runtime.
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${release} LINKER_LANGUAGE CXX)
    add_dependencies(compat_samples ${target})
endfunction()

foreach(release IN LISTS releases)
    compat_sample(${release} physics physics.cpp tumble::physics)
    # From 0.2.0 on, the client and the server's player predict too.
    set(client tumble::client $<$<VERSION_GREATER:${release},0.1.0>:tumble::predict>)
    compat_sample(${release} client client.cpp ${client})
    compat_sample(${release} predict predict.cpp tumble::predict)
    compat_sample(${release} server server.cpp tumble::server ${client})
    compat_sample(${release} c client.c tumble::capi)
    # Compiled against its own release's header, this program stands for a binary built with that release.
    compat_sample(${release} c_binary client.c tumble::capi)
    target_include_directories(compat_${release}_c_binary BEFORE PRIVATE ${release}/frozen)
endforeach()

set(environment
    PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/ops
    TUMBLE_PROGRAMS=${PROJECT_BINARY_DIR}/bin
    TUMBLE_SAMPLES=${CMAKE_CURRENT_BINARY_DIR}
    TUMBLE_LIBRARY=$<TARGET_FILE:tumble_capi>
    TUMBLE_FLATC=${TUMBLE_FLATC})
if(TARGET tumble_viewer)
    list(APPEND environment TUMBLE_NODE_MODULES=${PROJECT_SOURCE_DIR}/node_modules)
endif()
if(TARGET tumble_wasm)
    list(APPEND environment TUMBLE_WASM=1)
endif()

foreach(suite IN ITEMS Conversation Files Names Samples Schemas)
    string(TOLOWER ${suite} file)
    add_test(NAME Compat.${suite} COMMAND /usr/bin/python3 -B -m unittest -v test_${file}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(Compat.${suite} PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}")
endforeach()

add_custom_target(freeze_release
    COMMAND ${CMAKE_COMMAND} -E env ${environment} /usr/bin/python3 -B freeze.py ${PROJECT_VERSION}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    VERBATIM)
add_dependencies(freeze_release compat_samples tumble tumble-bots tumble-client)
