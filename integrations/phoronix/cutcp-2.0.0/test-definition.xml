<?xml version="1.0"?>
<PhoronixTestSuite>
  <TestInformation>
    <Title>cutcp</Title>
    <AppVersion>2.0</AppVersion>
    <Description>cutcp computes the electrostatic potential of a box of water with OpenCL, and counts (atom, lattice point) pairs per second. It checks every map, and a wrong one gets no score.</Description>
    <ResultScale>Gpairs/s</ResultScale>
    <Proportion>HIB</Proportion>
    <TimesToRun>3</TimesToRun>
  </TestInformation>
  <TestProfile>
    <Version>2.0.0</Version>
    <SupportedPlatforms>Linux</SupportedPlatforms>
    <SoftwareType>Scientific</SoftwareType>
    <TestType>System</TestType>
    <License>Free</License>
    <Status>Verified</Status>
    <EnvironmentSize>1</EnvironmentSize>
    <InternalTags>OpenCL</InternalTags>
    <Maintainer>The cutcp authors</Maintainer>
  </TestProfile>
  <TestSettings>
    <Option>
      <DisplayName>Kernel</DisplayName>
      <Identifier>kernel</Identifier>
      <Menu>
        <Entry>
          <Name>Optimized</Name>
          <Value>--kernel auto</Value>
        </Entry>
        <Entry>
          <Name>Portable</Name>
          <Value>--kernel auto --portable</Value>
        </Entry>
      </Menu>
    </Option>
  </TestSettings>
</PhoronixTestSuite>
