add_executable(send_floor EXCLUDE_FROM_ALL send_floor.cpp)
tumble_compile_options(send_floor)
target_link_libraries(send_floor PRIVATE tumble::wire Threads::Threads)

foreach(name IN ITEMS bad_links packed_size)
    add_executable(${name} EXCLUDE_FROM_ALL ${name}.cpp)
    tumble_test_options(${name})
    target_link_libraries(${name} PRIVATE test_rig)
endforeach()
target_link_libraries(packed_size PRIVATE tumble::assets)

add_executable(packed_trainer EXCLUDE_FROM_ALL packed_trainer.cpp)
tumble_compile_options(packed_trainer)
target_link_libraries(packed_trainer PRIVATE tumble::replication)

add_executable(crowd_capacity EXCLUDE_FROM_ALL crowd_capacity.cpp)
tumble_compile_options(crowd_capacity)
target_link_libraries(crowd_capacity PRIVATE tumble::client tumble::net Threads::Threads)
