tumble_test(sim
    SOURCES copy_test.cpp edit_test.cpp joint_test.cpp prefab_test.cpp query_test.cpp simulation_test.cpp
    LIBRARIES tumble::sim)
