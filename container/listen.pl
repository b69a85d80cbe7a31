# listen PORT HOST COMMAND...: listens, says so, and at the first call becomes COMMAND, with the socket's number added.
# It ends with its input. Most programs never call, and Perl starts fifteen times as fast as Node.
my ($port, $host, @command) = @ARGV;
# Descriptors up to this one survive exec.
$^F = 2**20;
# Linux's AF_INET and SOCK_STREAM. Loading their names would take longer than all the rest.
socket(my $socket, 2, 1, 0) or die "socket: $!\n";
bind($socket, pack('S n C4 x8', 2, $port, split /\./, $host)) and listen($socket, 511) or die "listen: $!\n";
syswrite STDOUT, "\n";

my $awaited = '';
vec($awaited, fileno $_, 1) = 1 for \*STDIN, $socket;
my $ready;
1 until select($ready = $awaited, undef, undef, undef) > 0;
exit if vec($ready, 0, 1);
exec @command, fileno $socket or die "$command[0]: $!\n";
