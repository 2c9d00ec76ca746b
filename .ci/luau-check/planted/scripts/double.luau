--!strict
return function(number: number): number
    return number * 2
end
