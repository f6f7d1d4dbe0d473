add_executable(send_floor EXCLUDE_FROM_ALL send_floor.cpp)
tumble_compile_options(send_floor)
target_link_libraries(send_floor PRIVATE tumble::wire Threads::Threads)
