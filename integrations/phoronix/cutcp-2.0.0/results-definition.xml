<?xml version="1.0"?>
<PhoronixTestSuite>
  <ResultsParser>
    <OutputTemplate>Score: #_RESULT_# Gpairs/s</OutputTemplate>
    <LineHint>Score:</LineHint>
  </ResultsParser>
</PhoronixTestSuite>
