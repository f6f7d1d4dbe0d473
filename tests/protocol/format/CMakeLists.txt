tumble_test(format
    SOURCES codec_test.cpp json_test.cpp reflect_test.cpp text_test.cpp
    LIBRARIES tumble::wire)
