# What an operator sees: in virtual time, and then with the real programs on the loopback address.
tumble_test(ops
    SOURCES
        agones_test.cpp
        lifecycle_test.cpp
        public_addresses_test.cpp
        room_counter_test.cpp
        routes_test.cpp
        server_test.cpp
        variables_test.cpp
    LIBRARIES test_rig tumble::client tumble::server)

foreach(suite IN ITEMS Agones Http Manifests Monitoring Serving)
    string(TOLOWER ${suite} file)
    add_test(NAME Ops.${suite} COMMAND /usr/bin/python3 -B -m unittest -v test_${file}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(Ops.${suite} PROPERTIES TIMEOUT 600 ENVIRONMENT TUMBLE_PROGRAMS=${PROJECT_BINARY_DIR}/bin)
endforeach()
