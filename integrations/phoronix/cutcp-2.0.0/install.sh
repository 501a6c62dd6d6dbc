#!/bin/sh
# Downloads nothing: the test runs the cutcp that is on the PATH now.
if ! program=$(command -v cutcp); then
  echo "Put cutcp on the PATH, and install this test again."
  echo 1 >~/install-exit-status
  exit
fi
ln -sf "$program" cutcp-program
cat >cutcp <<'END'
#!/bin/sh
./cutcp-program bench --untuned "$@" >"$LOG_FILE" 2>&1
echo $? >~/test-exit-status
END
chmod +x cutcp
echo 0 >~/install-exit-status
