# The client's core on real sockets.
tumble_library(client network.cpp)
target_link_libraries(tumble_client
    PUBLIC tumble::client_core tumble::io
    PRIVATE $<BUILD_INTERFACE:Boost::headers> Threads::Threads)
if(WIN32)
    target_compile_definitions(tumble_client PRIVATE NOGDI _WIN32_WINNT=0x0A00)
    target_link_libraries(tumble_client PRIVATE mswsock ws2_32)
endif()

# network.cpp's classes have members of file-local types, which g++ warns of in a unity build. clang-tidy does not.
if(NOT CMAKE_UNITY_BUILD)
    set_source_files_properties(network.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
