tumble_test(sim
    SOURCES joint_test.cpp query_test.cpp simulation_test.cpp
    LIBRARIES tumble::sim)
