tumble_test(joints
    SOURCES
        ball_motor_test.cpp breaking_test.cpp generic_joint_test.cpp joint_energy_test.cpp joint_saving_test.cpp
        joint_state_test.cpp joint_stiffness_test.cpp joint_test.cpp joint_validation_test.cpp jointed_bodies_test.cpp
        ragdoll_test.cpp servo_test.cpp
    LIBRARIES tumble::physics TBB::tbb)
