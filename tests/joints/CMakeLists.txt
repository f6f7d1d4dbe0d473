tumble_test(joints
    SOURCES breaking_test.cpp joint_energy_test.cpp joint_stiffness_test.cpp joint_test.cpp
    LIBRARIES tumble::physics)
