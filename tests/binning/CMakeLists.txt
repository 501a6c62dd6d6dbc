cutcp_test(binning LABEL host SOURCES binning_test.cpp USES binning)
