tumble_test(vehicle
    SOURCES drivetrain_test.cpp driving_test.cpp ground_test.cpp rough_test.cpp state_test.cpp
    LIBRARIES tumble::physics)
