tumble_test(sim
    SOURCES copy_test.cpp joint_test.cpp query_test.cpp simulation_test.cpp
    LIBRARIES tumble::sim)
