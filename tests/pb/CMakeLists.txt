cutcp_test(pb LABEL device SOURCES pb_test.cpp USES pb SLOW "*Slowly*")
